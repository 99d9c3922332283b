gnomon_test(commands SOURCES hazards.c mock.c session.c LIBRARIES gnomon::gnomon gnomon_base)
