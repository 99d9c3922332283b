gnomon_test(commands SOURCES churn.c game.c hazards.c mock.c LIBRARIES gnomon::gnomon gnomon_base)
