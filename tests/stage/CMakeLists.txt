foreach(name framing guesses look unseen)
    gnomon_test(${name} SOURCES props.c LIBRARIES gnomon_stage)
endforeach()
