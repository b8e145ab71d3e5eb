"""What each plot or panel shows, with no toolkit. The screen and the figures both draw from here."""
