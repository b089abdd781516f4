from _skedge_command import main

main()
