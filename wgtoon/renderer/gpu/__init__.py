"""The device, and getting commands to it and pixels back. Nothing here knows of scenes."""
