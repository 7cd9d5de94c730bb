\ `A` is a symbol or the accumulator by the CPU of each run.
ORG &1000
A = &70
MACRO bump
  INC A
ENDMACRO
bump
CPU 1
bump
CPU 0
bump
SAVE &1000, P%
