"""Starting and stopping the processes that serve."""
