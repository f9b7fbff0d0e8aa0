-- Finding and running external programs.

export {"findProgram", "Program", "programPaths", "ProgramRun", "runProgram", "status"}

Program = new Type of HashTable
ProgramRun = new Type of HashTable
net Program := toString Program := program -> program#"name"
net ProgramRun := finished -> net finished#"return value"
toString ProgramRun := finished -> finished#"output"

programPaths = new MutableHashTable

shellQuoted = word -> (
    if match("\\A[-+./:=@_[:alnum:]]+\\z", word) then word
    else "'" | demark("'\\''", separate("'", word)) | "'")

-- Whether a version is lower than another, with runs of digits compared as numbers.
versionIsBelow := (found, wanted) -> (
    pieces := text -> apply(select("[0-9]+|[A-Za-z]+", text),
        piece -> if match("^[0-9]", piece) then (1, value piece) else (0, piece));
    pieces found < pieces wanted)

-- A command's first word is the name of an executable, which the distribution may have given a prefix.
prefixed := (prefix, command) -> if match(prefix#0, first separate(" ", command)) then prefix#1 | command else command

succeeds := (folder, command, verbose) -> (
    executable := folder | first separate(" ", command);
    if not (fileExecutable executable and isRegularFile realpath executable) then (
        if verbose then printerr(executable, if fileExists executable then " exists but is not executable" else " does not exist");
        return false);
    line := shellQuoted folder | command;
    if verbose then (printerr(executable, " exists and is executable"); printerr("running ", format line, ":"));
    outcome := run(line | " < /dev/null" | if verbose then "" else " > /dev/null 2>&1");
    if verbose then printerr("return value: ", toString outcome);
    outcome == 0)

findProgram = method(Options => {
    AdditionalPaths => {}, MinimumVersion => null, Prefix => {}, RaiseError => true, Verbose => false})
findProgram String := o -> name -> findProgram(name, name | " --version", o)
findProgram(String, String) := o -> (name, command) -> findProgram(name, {command}, o)
findProgram(String, List) := o -> (name, commands) -> (
    folders := join(if programPaths#?name then {programPaths#name} else {},
        {prefixDirectory | currentLayout#"programs"}, o.AdditionalPaths, separate(":", getenv "PATH"));
    complaint := "could not find " | name;
    for folder in apply(delete("", folders), folder -> withFinalSlash toAbsolutePath folder) do
    for prefix in prepend((".*", ""), o.Prefix) do (
        if not all(commands, command -> succeeds(folder, prefixed(prefix, command), o.Verbose)) then continue;
        facts := {"name" => name, "path" => folder, "prefix" => prefix};
        if o.MinimumVersion === null then return new Program from facts;
        (wanted, versionCommand) := o.MinimumVersion;
        found := replace("^\\s+|\\s+$", "", get("!" | shellQuoted folder | prefixed(prefix, versionCommand)));
        isTooOld := versionIsBelow(found, wanted);
        if o.Verbose then printerr("found version ", found, if isTooOld then " < " else " >= ", wanted);
        if not isTooOld then return new Program from append(facts, "version" => found);
        complaint = "found " | name | ", but version (" | found | ") is too low");
    if o.RaiseError then error complaint)

runProgram = method(Options => {KeepFiles => false, RaiseError => true, RunDirectory => null, Verbose => false})
runProgram(String, String) := o -> (name, arguments) -> runProgram(findProgram name, arguments, o)
runProgram(Program, String) := o -> (program, arguments) -> runProgram(program, program#"name", arguments, o)
runProgram(Program, String, String) := o -> (program, executable, arguments) -> (
    command := shellQuoted program#"path" | prefixed(program#"prefix", executable) | " " | arguments;
    if o.RunDirectory =!= null then
        command = "cd " | shellQuoted toAbsolutePath makeDirectory o.RunDirectory | " && " | command;
    if o.Verbose then printerr("running: ", command);
    stem := temporaryFileName();
    (outputFile, errorFile) := (stem | ".out", stem | ".err");
    outcome := run("(" | command | "\n) > " | shellQuoted outputFile | " 2> " | shellQuoted errorFile);
    facts := {"command" => command, "output" => get outputFile, "error" => get errorFile, "return value" => outcome};
    if o.KeepFiles then facts = join(facts, {"output file" => outputFile, "error file" => errorFile})
    else scan({outputFile, errorFile}, removeFile);
    finished := new ProgramRun from facts;
    fails := o.RaiseError and outcome != 0;
    if o.Verbose then << finished#"output" << endl;
    if (o.Verbose or fails) and finished#"error" != "" then stderr << finished#"error" << endl;
    if fails then error(program#"name", " returned an error");
    finished)

Program << Thing := (program, contents) -> (
    file := temporaryFileName();
    file << contents << endl << close;
    runProgram(program, "< " | shellQuoted file))

status = method(Options => {Monomials => false, PairsRemaining => false, TotalPairs => true})
status ProgramRun := o -> finished -> finished#"return value"
