-- Text for the web.

export {"httpHeaders", "urlEncode"}

urlEncode = method()
urlEncode String := url -> concatenate apply(ascii url, byte -> (
    if byte < 128 and match("[-/:#._~A-Za-z0-9]", ascii byte) then ascii byte
    else "%" | toUpper substring(1, changeBase(256 + byte, 16))))

httpHeaders = method()
httpHeaders String := body -> demark("\n", {
    "HTTP/1.1 200 OK",
    "Server: Macaulay2/" | version#"VERSION",
    "Connection: close",
    "Content-Length: " | toString(#body),
    "Content-type: text/html; charset=utf-8",
    "",
    body})
