"""Tables in; weights, histories and projects in and out. No Qt."""
