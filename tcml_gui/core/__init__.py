"""What a topic is made of: parameters, results, views, exercises, lessons. No Qt."""
