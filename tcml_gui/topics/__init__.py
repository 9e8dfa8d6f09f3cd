"""One folder a topic, found through its text in the resources."""
