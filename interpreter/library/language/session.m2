-- Starting, clearing and ending a session.

export {
    "addEndFunction", "capture", "clearAll", "clearOutput", "clearEcho", "commandInterpreter", "copyright", "echoOff",
    "echoOn", "exit", "printerr", "quit", "restart", "setEcho", "version"}
exportMutable {"debugLevel", "engineDebugLevel", "gbTrace", "handleInterrupts"}

debugLevel = engineDebugLevel = gbTrace = 0
handleInterrupts = true

version = hashTable join(platformFacts(), {
    "VERSION" => "1.26.06", "M2 name" => "m2k", "M2 suffix" => "", "compiler" => "rustc",
    "packages" => demark(" ", delete("Core", apply(standardNames, first)))})

endFunctions := {}
addEndFunction = f -> (endFunctions = append(endFunctions, f); f)
runEndFunctions = () -> scan(endFunctions, f -> f())

exit = quit = Command(status -> exitWith if status === () then 0 else status)
restart = Command restartSession

loadInitFile = () -> if (file := findOnPath "~/.Macaulay2/init.m2") =!= null then load file

copyright = Command(() -> stack {
    "m2k is free software under the GNU General Public License, version 3 or later, and comes with no warranty.",
    "It links GMP, MPFR, MPC, FLINT and rug, which are under the GNU Lesser General Public License."})

echoSwitch := echo -> file -> if file === stdio then echoInput echo else error "only stdio can be echoed in m2k"
(echoOn, echoOff) = (method(), method())
echoOn File := setEcho = echoSwitch true
echoOff File := clearEcho = echoSwitch false

clearOutput = Command(() -> (
    oo = ooo = oooo = null;
    scan(values OutputDictionary, name -> (name <- null; erase name))))
clearAll = Command(() -> (
    clearOutput();
    scan(values User#"private dictionary", name -> if isMutable name then name <- name)))

printerr = parts -> (
    message := horizontalJoin apply(sequence parts, net);
    stderr << stack apply(unstack message, row -> " -- " | row) << endl;)

commandInterpreter = place -> interactWith flatten apply(reverse localDictionaries place, values)

-- The code runs in a package of its own, so that it leaves the session's variables alone.
capture = method(Options => {PackageExports => null, UserMode => true})
capture List := o -> statements -> capture(demark(newline, statements), o)
capture Net := o -> statements -> capture(unstack statements, o)
capture String := o -> statements -> (
    outer := (dictionaryPath, loadedPackages, currentPackage, User#"private dictionary", oo, ooo, oooo);
    outputs := apply(values OutputDictionary, name -> (name, value name));
    own := new Dictionary;
    withCleanup(
        () -> (
            User#"private dictionary" = own;
            dictionaryPath = prepend(own, if o.UserMode then dictionaryPath else delete(outer#3, dictionaryPath));
            currentPackage = User;
            scan(flatten {o.PackageExports ?? {}}, P -> needsPackage toString P);
            captureTranscript statements),
        () -> (
            (dictionaryPath, loadedPackages, currentPackage, User#"private dictionary", oo, ooo, oooo) = outer;
            scan(outputs, (name, x) -> name <- x))))
