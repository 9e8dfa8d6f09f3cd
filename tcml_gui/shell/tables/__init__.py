"""Opening, previewing and editing the user's tables."""
