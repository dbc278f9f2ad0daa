from radar_hooks.cli import main

main()
