from cardref.cli import main

main(prog_name="cardref")
