"""One life: symbols from skills, plans that join them to the object rules, and what to practise."""
