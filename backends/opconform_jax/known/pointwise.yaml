known: []
