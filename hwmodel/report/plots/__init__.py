"""The pictures. Importing them imports matplotlib."""
