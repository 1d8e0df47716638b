"""The ranked points as a table, as text, as a DataFrame and as plots."""
