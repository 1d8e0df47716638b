"""What each instruction does: its pipe, the bytes it touches, its effect and its work."""
