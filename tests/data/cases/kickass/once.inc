shared: nop
#importonce
