"""Turns the instructions over products into loops over chunks of their rows."""
