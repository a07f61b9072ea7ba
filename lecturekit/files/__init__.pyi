from .genotypes import read_genotypes as read_genotypes
from .reading import read_table as read_table
from .saving import save_table as save_table
