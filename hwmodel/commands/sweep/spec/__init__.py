"""What a sweep asks for: its file, its names, its constraints and the points that they allow."""
