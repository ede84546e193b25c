"""Files in the review window: figures in a viewer, and local HTML as it is, both following their edits."""
