"""The time of the fastest software that builds on this computer: the record's section `software`.

The sources, their adapters and the program that calls them are those of board_software.
"""
