newPackage("SimpleDoc", Headline => "documentation written as an outline", PackageExports => {"Text"})

exportFrom(Core, {"arXiv", "doc", "docTemplate", "multidoc", "packageTemplate", "stacksProject", "wikipedia"})
