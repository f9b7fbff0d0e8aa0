newPackage("OldChainComplexes", Version => "0.1", Headline => "the older, mutable types of chain complexes",
    Keywords => {"Homological Algebra"}, PackageImports => {"Complexes"})

export {
    "ChainComplex", "ChainComplexMap", "GradedModule", "GradedModuleMap", "chainComplex", "gradedModuleMap",
    "resolution", "res" => "resolution", "syzygyScheme"}
exportFrom(Core, "Resolution")

importFrom(Core, {
    "associativityBlock", "augmentation", "blockMap", "diagonalMap", "engineHasFiniteResolutions", "finiteLimit",
    "flatVariables", "installGradedMapMethods", "liftedToResolution", "makeComplex", "mapWith", "mathMLOfTerms",
    "netOfArrows", "netOfTerms", "retargeted", "scalarRing", "shiftOf", "signed", "spots", "summandPlaces",
    "summandsOf", "tensorDifferentialBlock", "tensorMapBlock"})

-- Modules and matrices are stored under their indices, and users may fill these tables in by hand.
GradedModule = new Type of MutableHashTable
GradedModuleMap = new Type of MutableHashTable
ChainComplex = new Type of GradedModule
ChainComplexMap = new Type of GradedModuleMap
GradedModule.synonym = "graded module"
GradedModuleMap.synonym = "graded module map"
ChainComplex.synonym = "chain complex"
ChainComplexMap.synonym = "chain complex map"
