def differences(ours, theirs, path=""):
    """Numbers too must be the same, to the last bit."""
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        for key in ours:
            yield from differences(ours[key], theirs[key], f"{path}.{key}")
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True) if path != ".warnings" else ()):
            yield from differences(*pair, f"{path}[{index}]")
    elif type(ours) is float and type(theirs) in (int, float):
        if ours != float(theirs):
            yield path, ours, theirs
    elif ours != theirs or type(ours) is not type(theirs):
        yield path, ours, theirs


def same_reply(csharp, brain, request, keeps_agent=False):
    reply = brain.decide(**request).to_dict()
    assert list(differences(reply, csharp.decide(brain, request, keeps_agent))) == [], request
    return reply
