-- Method functions that exist so that packages can share them. Their methods come from those packages.

export {
    "chi", "directProduct",  "faces", "facets", "fVector", "isNormal", "isPure", "isSimplicial", "isVeryAmple", "normalCone", "rays",
    "skeleton", "vertices"}

scan({symbol chi, symbol faces, symbol facets, symbol fVector, symbol isNormal, symbol isPure, symbol isSimplicial,
        symbol skeleton, symbol vertices}, name -> name <- method())
scan({symbol isVeryAmple, symbol normalCone, symbol rays}, name -> name <- method(Options => true))
directProduct = method(Binary => true)
