from symnfl.cli.main import main

main()
