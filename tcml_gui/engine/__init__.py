"""The mathematics: arrays in, frozen results out. No Qt, no pandas, no files."""
