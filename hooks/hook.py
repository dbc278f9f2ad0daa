"""For wiring by hand: `python -I hook.py HOST EVENT`, with radar-hooks' own Python."""

try:
    from radar_hooks.events.front import main
except ImportError:
    raise SystemExit(0) from None

main()
