"""What every layer uses: findings, layouts, element types and the YAML reader."""
