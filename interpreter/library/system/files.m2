-- Whole files and trees of files.

export {
    "applicationDirectory", "copyDirectory", "copyFile", "findFiles", "moveFile", "rootPath", "rootURI",
    "searchPath", "symlinkDirectory"}
exportMutable {"applicationDirectorySuffix"}

rootPath = ""
rootURI = "file://"

applicationDirectorySuffix = ".Macaulay2/"
applicationDirectory = () -> homeDirectory | (
    if instance(applicationDirectorySuffix, Function) then applicationDirectorySuffix() else applicationDirectorySuffix)

withFinalSlash = name -> if name == "" or last name == "/" then name else name | "/"

searchPath = method()
searchPath String := name -> searchPath(path, name)
searchPath(List, String) := (folders, name) -> select(folders, folder -> fileExists(folder | name))

findFiles = method(Options => {Exclude => {}, FollowLinks => false})
findFiles List := o -> names -> flatten apply(names, name -> findFiles(name, o))
findFiles String := o -> name -> (
    excluded := flatten {o.Exclude};
    -- `above` holds the real paths of the enclosing folders, to which a link may lead back.
    walk := (name, above) -> (
        if any(excluded, pattern -> match(pattern, baseFilename name)) then {}
        else if not isDirectory(if o.FollowLinks then name | "/" else name) then
            if fileExists name or readlink name =!= null then {name} else {}
        else if isMember(realpath name, above) then {}
        else (
            folder := withFinalSlash name;
            inside := append(above, realpath name);
            prepend(folder, flatten apply(drop(readDirectory folder, 2), entry -> walk(folder | entry, inside)))));
    walk(name, {}))

copyFile = method(Options => {UpdateOnly => false, Verbose => false})
copyFile(String, String) := o -> (original, duplicate) -> (
    if o.UpdateOnly and fileExists duplicate and fileTime original <= fileTime duplicate then (
        if o.Verbose then printerr("skipping: ", original, " not newer than ", duplicate))
    else (
        if o.Verbose then printerr("copying: ", original, " -> ", duplicate);
        duplicateFile(original, duplicate)))

moveFile = method(Options => {Verbose => false})
moveFile(String, String) := o -> (oldName, newName) -> (
    if o.Verbose then stderr << "--moving: " << oldName << " -> " << newName << endl;
    renameFile(oldName, newName))
moveFile String := o -> name -> (
    exists := file -> fileExists file or readlink file =!= null;
    if not exists name then return;
    backup := name | ".bak";
    for count from 1 when exists backup do backup = name | ".bak-" | toString count;
    renameFile(name, backup);
    if o.Verbose then stderr << "--backup file created: " << backup << endl;
    backup)

-- Calls `onFolder` with the counterpart in the second tree of each folder, and `onFile` with each file and its own.
mirrorTree := (fromRoot, toRoot, o, onFolder, onFile) -> (
    (fromRoot, toRoot) = apply((fromRoot, toRoot), withFinalSlash);
    if not isDirectory fromRoot then error("directory not found: ", fromRoot);
    for name in findFiles(fromRoot, Exclude => o.Exclude, FollowLinks => o.FollowLinks) do (
        counterpart := toRoot | substring(#fromRoot, name);
        if last name == "/" then onFolder counterpart else onFile(name, counterpart)))

treeOptions := {Exclude => "\\.~[0-9.]+~$", FollowLinks => false, Verbose => false}

copyDirectory = method(Options => append(treeOptions, UpdateOnly => false))
copyDirectory(String, String) := o -> (fromRoot, toRoot) -> mirrorTree(fromRoot, toRoot, o, makeDirectory,
    (file, duplicate) -> (
        if isRegularFile realpath file then copyFile(file, duplicate, UpdateOnly => o.UpdateOnly, Verbose => o.Verbose)
        else if o.Verbose then printerr("skipping: non regular file: ", file)))

symlinkDirectory = method(Options => append(treeOptions, Undo => false))
symlinkDirectory(String, String) := o -> (fromRoot, toRoot) -> mirrorTree(fromRoot, toRoot, o,
    if o.Undo then identity else makeDirectory,
    (file, link) -> (
        contents := relativizeFilename(realpath replace("[^/]*$", "", link), realpath file);
        announce := verb -> if o.Verbose then stderr << verb << contents << " -> " << link << endl;
        isInPlace := readlink link === contents;
        if o.Undo and isInPlace then (announce "--unsymlinking: "; removeFile link)
        else if not o.Undo and not isInPlace then (announce "--symlinking: "; symlinkFile(contents, link))))
