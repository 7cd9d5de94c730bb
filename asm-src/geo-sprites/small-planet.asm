; The library on a planet that is no whole number of pages round.

GEO_PLANET      = 1003
        .include "geo.asm"
