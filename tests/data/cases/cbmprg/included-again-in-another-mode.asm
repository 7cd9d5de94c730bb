; A file is read each time in the modes that are then in force.
*=$1000
        incasm "load.inc"
        zpopt off
        incasm "load.inc"
        zpopt on
        operator calc
        incasm "load.inc"
