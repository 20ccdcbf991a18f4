"""The shipped scenarios, built only from what any scenario can use."""
