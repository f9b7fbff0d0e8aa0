-- Packages: opening, closing, loading and finding them.

export {
    "PackageDictionary", "debug", "dismiss", "endPackage", "exportFrom", "importFrom", "loadPackage",
    "needsPackage", "newPackage", "package", "readPackage"}
exportMutable {"HomologicalAlgebraPackage", "loadedPackages"}

HomologicalAlgebraPackage = "Complexes"

PackageDictionary = new Dictionary
PackageDictionary#"Core" = symbol Core
loadedPackages = {Core}
Package.GlobalAssignHook = globalAssignFunction
Package.GlobalReleaseHook = globalReleaseFunction

-- Said of a name that is applied like a function but has no value.
explainMissing = name -> for entry in standardNames do (
    (owner, key) := (entry#0, toString name);
    if not isMember(key, separate("\\s+", entry#1)) then continue;
    public := (value PackageDictionary#owner).Dictionary;
    if not public#?key then
        return concatenate(key, " is not implemented in m2k", if owner != "Core" then {" (package ", owner, ")"});
    if public#key =!= name then return concatenate(key, " belongs to the package ", owner, ", which is not in use here"))

knownPackage := name -> if PackageDictionary#?name and instance(P := value PackageDictionary#name, Package) then P
packageNamed := name -> knownPackage name ?? needsPackage name

preloaded := new MutableHashTable

-- What loadPackage wants of the package whose file it is reading, by name.
requests := new MutableHashTable

addRecords := P -> (
    P#"test inputs" = new MutableList;
    scan({"raw documentation", "processed documentation", "example inputs", "example results"},
        key -> P#key = new MutableHashTable))

newPackage = method(Dispatch => Thing, Options => {
    Authors => {}, AuxiliaryFiles => false, CacheExampleOutput => null, Certification => null,
    Configuration => {}, Date => null, DebuggingMode => false, Headline => null, HomePage => null,
    InfoDirSection => "Macaulay2 and its packages", Keywords => {"Uncategorized"},
    OptionalComponentsPresent => null, PackageExports => {}, PackageImports => {}, Reload => false,
    UseCachedExampleOutput => null, Version => "0.0"})
newPackage Sequence := o -> parts -> newPackage splice(nonnull parts, o)
newPackage String := o -> name -> (
    if not match("^[[:alnum:]]+$", name) then error("package title not alphanumeric: ", format name);
    request := requests#name ?? new OptionTable;
    if request#?readPackage then throw o;
    if knownPackage name =!= null then (
        if o.Reload =!= true and not request#?Reload then error("package ", name, " not reloaded; try Reload => true");
        dismiss name);
    scan(nonnull o.PackageExports, needsPackage);
    P := new Package from {
        "pkgname" => name,
        symbol Options => settledOptions(o, request),
        symbol Dictionary => new Dictionary,
        "private dictionary" => new Dictionary,
        "exported symbols" => {},
        "exported mutable symbols" => {},
        "source directory" => currentFileDirectory,
        "source file" => currentFileName,
        "previous currentPackage" => currentPackage,
        "previous dictionaries" => dictionaryPath,
        "previous packages" => loadedPackages,
        "old debuggingMode" => debuggingMode};
    addRecords P;
    if o.AuxiliaryFiles then P#"auxiliary files" = currentFileDirectory | name | "/";
    -- The hook comes first, so that an interrupt cannot leave the package known and unloaded.
    P#"close hook" = failed ->
        if failed then (leave P; erase getGlobalSymbol(PackageDictionary, name)) else endPackage name;
    fileExitHooks = prepend(P#"close hook", fileExitHooks);
    getGlobalSymbol(PackageDictionary, name) <- P;
    loadedPackages = {Core};
    dictionaryPath = {Core.Dictionary, OutputDictionary, PackageDictionary};
    scan(nonnull join(o.PackageImports, o.PackageExports), needsPackage);
    dictionaryPath = join({P#"private dictionary", P.Dictionary}, dictionaryPath);
    currentPackage = P;
    if currentFileName =!= "stdio" then debuggingMode = debuggingMode and P.Options.DebuggingMode;
    P)

settledOptions = (o, request) -> (
    present := o.OptionalComponentsPresent ?? o.CacheExampleOutput =!= true;
    o ++ {
        Configuration => if #request == 0 then o.Configuration
            else new OptionTable from join(o.Configuration, request.Configuration ?? {}),
        DebuggingMode => request.DebuggingMode ?? o.DebuggingMode,
        OptionalComponentsPresent => present,
        UseCachedExampleOutput => o.UseCachedExampleOutput ?? not present})

nonnull = items -> select(items, item -> item =!= null)

leave = P -> (
    fileExitHooks = delete(P#"close hook", fileExitHooks);
    dictionaryPath = P#"previous dictionaries";
    loadedPackages = P#"previous packages";
    currentPackage = P#"previous currentPackage";
    debuggingMode = P#"old debuggingMode")

endPackage = method()
endPackage String := name -> (
    P := currentPackage;
    if P#"pkgname" =!= name then error("package not current: ", name);
    scan(P#"exported symbols", protect);
    protect P.Dictionary;
    P.PackageIsLoaded = true;
    leave P;
    use P)

use Package := P -> (
    scan(nonnull P.Options.PackageExports, needsPackage);
    loadedPackages = prepend(P, delete(P, loadedPackages));
    if not isMember(P.Dictionary, dictionaryPath) then dictionaryPath = prepend(P.Dictionary, dictionaryPath);
    P)

dismiss = method()
dismiss String := name -> if (P := knownPackage name) =!= null then dismiss P
dismiss Package := P -> (
    if P === Core then error "the package Core cannot be dismissed";
    loadedPackages = delete(P, loadedPackages);
    dictionaryPath = delete(P.Dictionary, delete(P#"private dictionary", dictionaryPath));
    P)

fileOfPackage := name -> (
    if findOnPath(name | ".m2") =!= null then name | ".m2"
    else error("file not found on path: \"", name, ".m2\"\n",
        "To get the published packages, run this in a shell:\n",
        "    m2k packages add https://github.com/Macaulay2/M2.git --ref release-", version#"VERSION"))

-- Runs the package's file, with a request for its call of newPackage.
runPackageFile := (name, file, request) -> (
    requests#name = request;
    withCleanup(
        () -> catch if file =!= null then load file else if not loadBundledPackage name then load fileOfPackage name,
        () -> remove(requests, name)))

loadingOptions := {
    Configuration => {}, DebuggingMode => null, FileName => null, LoadDocumentation => false, Reload => null}

loadPackage = method(Options => loadingOptions)
loadPackage Package := o -> P -> loadPackage(P#"pkgname", o, Reload => true)
loadPackage String := o -> name -> (
    if preloaded#?name and o.FileName === null then return use preloaded#name;
    request := selectPairs(o, (key, x) -> key =!= Reload or x === true);
    runPackageFile(name, o.FileName, request);
    knownPackage name ?? error("the file ", o.FileName ?? name | ".m2", " did not define a package named ", name))

wantsDocumentation = () -> (
    request := requests#(currentPackage#"pkgname") ?? null;
    request === null or request.LoadDocumentation === true)

needsPackage = method(Options => loadingOptions)
needsPackage String := o -> name -> (
    P := knownPackage name;
    if P === null or o.Reload === true then loadPackage(name, o)
    else if P.?PackageIsLoaded and P =!= Core then use P
    else P)

readPackage = method(Options => {FileName => null})
readPackage Package := o -> P -> P.Options
readPackage String := o -> name -> runPackageFile(name, o.FileName, new OptionTable from {readPackage => true})

options Package := P -> P.Options

-- The preloaded packages keep their private names in Core.
privateSymbol := (P, name) -> P#"private dictionary"#name ??
    (if preloaded#?(P#"pkgname") then Core#"private dictionary"#name ?? null) ??
    error("symbol ", name, " not found in package ", P#"pkgname")

importFrom = method()
importFrom(Package, List) := (P, names) -> apply(nonnull names, name ->
    currentPackage#"private dictionary"#name = privateSymbol(P, name))
exportFrom = method()
exportFrom(Package, List) := (P, names) -> (importFrom(P, names); export names)
scan({importFrom, exportFrom}, f -> (
    f(String, List) := f(String, String) := (name, names) -> f(packageNamed name, names);
    f(Package, String) := (P, name) -> first f(P, {name})))

debug = method()
debug ZZ := warningCode -> (fatalWarningCode = warningCode;)
debug String := name -> debug packageNamed name
debug Package := P -> debug P#"private dictionary"
debug LocalDictionary := locals -> (
    hidden := new Dictionary;
    scanPairs(hashTable pairs locals, (name, x) -> hidden#name = x);
    debug hidden)
debug GlobalDictionary := hidden -> (
    -- New symbols must still go to the user's own dictionary, so this one comes after it.
    if not isMember(hidden, dictionaryPath) then (
        own := position(dictionaryPath, isMutable);
        dictionaryPath = insert(own + 1, hidden, dictionaryPath));)

allPackages := () -> select(apply(values PackageDictionary, value), P -> instance(P, Package))

package = method(Dispatch => Thing)
package Package := identity
package Symbol := name -> (
    owns := P -> (own := P#"private dictionary"; own#?(toString name) and own#(toString name) === name);
    owners := select(allPackages(), owns);
    if #owners > 0 then first if #owners > 1 then delete(Core, owners) else owners)
package Dictionary := d -> for P in allPackages() do if d === P.Dictionary or d === P#"private dictionary" then return P
package Sequence := parts -> youngest apply(parts, package)
package Array := key -> package key#0
package Option := option -> package option#0
package String := knownPackage
package Thing := x -> if (name := variableNaming x) =!= null then package name

describeBuiltIn := P -> (
    given := {Version => version#"VERSION", PackageExports => standardExports#(P#"pkgname") ?? {}};
    P.Options = settledOptions(options newPackage ++ given, new OptionTable);
    P.PackageIsLoaded = true;
    addRecords P;
    protect P.Dictionary)

-- The library defines the names of the preloaded packages in Core, where other packages must not see them.
splitOffPackage := (name, names) -> (
    own := new Dictionary;
    for key in separate("\\s+", names) do if Core.Dictionary#?key then
        own#key = own#(name | "$" | key) = Core.Dictionary#key;
    hidden := if not standardPrivateNames#?name then own else new Dictionary;
    if hidden =!= own then (
        scan(pairs own, (key, s) -> hidden#key = s);
        scan(standardPrivateNames#name, key -> hidden#key = Core#"private dictionary"#key));
    P := preloaded#name = new Package from {
        "pkgname" => name, symbol Dictionary => own, "private dictionary" => hidden,
        "exported symbols" => unique values own, "exported mutable symbols" => {}};
    getGlobalSymbol(PackageDictionary, name) <- P;
    describeBuiltIn P;
    P)

packagesOfCore = x -> join({"Core", "User", "Macaulay2Doc"}, keys preloaded)

User = null
openUserPackage = () -> (
    coreNames := set separate("\\s+", (hashTable standardNames)#"Core");
    packages := for entry in standardNames list
        if entry#0 == "Core" then continue else splitOffPackage toSequence entry;
    for P in packages do for key in keys P.Dictionary - coreNames do remove(Core.Dictionary, key);
    Core#"preloaded packages" = apply(packages, P -> P#"pkgname");
    describeBuiltIn Core;
    User = newPackage("User", Headline => "default package for interpreter interactions", DebuggingMode => true);
    User.PackageIsLoaded = true;
    fileExitHooks = {};
    loadedPackages = join(packages, loadedPackages);
    dictionaryPath = join(apply(packages, P -> P.Dictionary), dictionaryPath))
