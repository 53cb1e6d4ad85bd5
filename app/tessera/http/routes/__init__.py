"""One module a topic. Importing a module registers its routes and tasks."""
