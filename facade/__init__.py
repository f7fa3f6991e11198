"""Find windows and other elements in photos of buildings."""
