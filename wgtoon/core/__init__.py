"""Arrays, images, limits and file references. Nothing here imports the rest of wgtoon."""
