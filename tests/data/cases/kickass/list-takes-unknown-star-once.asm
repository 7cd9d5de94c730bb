// An `.eval` runs again for a later label, but not for a `*` that is not known yet.
        * = $1000
        .segmentdef After [startAfter="Default"]
        .const stars = List()
        .const labels = List()
        .segment After
        .eval stars.add(*)
        .eval stars.add(* + 1)
here:   .eval labels.add(here)
        .segment Default
        .byte stars.size(), labels.size(), >here
