gnomon_test(commands SOURCES game.c hazards.c mock.c LIBRARIES gnomon::gnomon gnomon_base)
