"""Times wgtoon beside other renderers. Run it with scripts/benchmark."""
