"""One module for each group of commands. All are imported, so each imports heavy parts late."""
