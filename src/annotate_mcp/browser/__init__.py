"""The review window and its overlay. Playwright and Pillow are imported when a window first opens."""
