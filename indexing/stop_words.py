"""English words that say nothing of a topic. They keep their places in windows all the same."""

ENGLISH = frozenset(
    """
    a an the this that these those some any each every either neither no all both such another
    other own same much many more most few several
    i me my mine myself we us our ours ourselves you your yours yourself he him his himself she
    her hers herself it its itself they them their theirs themselves one oneself
    who whom whose which what whatever when where why how whether someone something anyone anything
    be am is are was were been being have has had having do does did
    can cannot could may might must shall should will would
    don't doesn't didn't isn't aren't wasn't weren't can't won't couldn't wouldn't
    about above across after against along among amongst around as at before behind below between
    beyond by despite down during except for from in into of off on onto out over per since than
    through throughout to toward towards under until up upon via with within without
    and or but nor so yet if then else because although though unless while whereas thus hence
    however therefore also not only just very too quite rather even still again ever never often
    here there now already usually especially sometimes etc eg ie s
    """.split()  # noqa: SIM905
)
