"""Linear mixed models, y = Xβ + Zu + ε (section 9.4)."""
