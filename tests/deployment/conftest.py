import sys

# These send signals to sessions, and give each replica a loopback address of its own.
collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]
