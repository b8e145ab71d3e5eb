"""Reading and writing files: tables, weights, projects and exports. Nothing here imports Qt."""
