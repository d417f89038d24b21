"""The scripts and programs that glowtool is timed beside."""
